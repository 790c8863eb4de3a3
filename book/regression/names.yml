# The name of each of PRML's equations on this part's pages, for the index and the search.
3.1: Linear regression on the inputs
3.2: A linear model with basis functions
3.3: The linear model as an inner product
3.4: The Gaussian basis function
3.5: The sigmoidal basis function
3.6: The logistic sigmoid
3.7: A target as the model plus Gaussian noise
3.8: The density of one target
3.9: The conditional mean of a target
3.10: The likelihood of linear regression
3.11: The log likelihood of linear regression
3.12: The sum-of-squares error
3.13: The gradient of the log likelihood
3.14: The condition for the weights of maximum likelihood
3.15: The normal equations of least squares
3.16: The design matrix
3.17: The Moore-Penrose pseudo-inverse
3.18: The error with the bias written apart
3.19: The bias of maximum likelihood
3.20: The average target and basis function
3.21: The noise precision of maximum likelihood
3.22: Stochastic gradient descent
3.23: The least-mean-squares (LMS) rule
3.24: The regularised error
3.25: The weight-decay penalty
3.26: The data term of the regularised error
3.27: The error of ridge regression
3.28: The weights of ridge regression
3.29: The general penalty, and the lasso
3.30: The penalty as a constraint
3.31: The linear model with several outputs
3.32: The density of several targets
3.33: The log likelihood with several outputs
3.34: Least squares with several outputs
3.35: Each output is fitted alone
3.36: The regression function
3.37: The expected squared loss
3.38: The squared error for one data set
3.39: The squared error, expanded about the average fit
3.40: Bias and variance at one input
3.41: The bias-variance decomposition
3.42: The integrated squared bias
3.43: The integrated variance
3.44: The irreducible noise
3.45: The average of many fits
3.46: The estimate of the squared bias
3.47: The estimate of the variance
3.48: The Gaussian prior over the weights
3.49: The posterior over the weights
3.50: The posterior mean of the weights
3.51: The posterior precision, under any Gaussian prior
3.52: The isotropic prior
3.53: The posterior mean, under the isotropic prior
3.54: The posterior precision, under the isotropic prior
3.55: The log posterior as a regularised error
3.56: The generalised Gaussian prior
3.57: The predictive distribution as an integral
3.58: The predictive distribution of linear regression
3.59: The predictive variance of linear regression
3.60: The predictive mean as a sum over the targets
3.61: The linear smoother
3.62: The equivalent kernel
3.63: The covariance of two predictions
3.64: The equivalent kernel sums to one
3.65: The equivalent kernel as an inner product
3.66: The posterior over models
3.67: Model averaging
3.68: The model evidence, or marginal likelihood
3.69: The evidence as the posterior's normaliser
3.70: The evidence as a fit times a ratio of widths
3.71: The complexity penalty for one weight
3.72: The complexity penalty for M weights
3.73: The expected log Bayes factor
3.74: The fully Bayesian prediction
3.75: The evidence approximation, or empirical Bayes
3.76: The posterior over the hyperparameters
3.111: A new point never raises the predictive variance
3.112: The normal-gamma prior
3.113: The normal-gamma posterior
3.114: The Student's t prediction
3.118: The evidence when the noise is unknown
