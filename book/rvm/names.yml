# The name of each of PRML's equations on this part's pages, for the index and the search.
3.77: The evidence for linear regression
3.78: The evidence as an integral of the error
3.79: The regularised error
3.80: The error about its minimum
3.81: The posterior precision of the weights
3.82: The least regularised error
3.83: The Hessian of the error
3.84: The posterior mean, with one α
3.85: The integral over the weights
3.86: The log evidence, with one α
3.87: The eigenvalues of the data's precision
3.88: The derivative of the log determinant by α
3.89: The slope of the evidence in one α
3.90: The stationary condition for one α
3.91: The effective number of parameters
3.92: The re-estimate of one shared α
3.93: The derivative of the log determinant by β
3.94: The slope of the evidence in β
3.95: The re-estimate of β, with one α
7.76: The RVM's noise model
7.77: The linear model
7.78: The kernel expansion
7.79: The RVM's likelihood
7.80: The automatic relevance determination (ARD) prior
7.81: The RVM's posterior over the weights
7.82: The RVM's posterior mean
7.83: The RVM's posterior covariance
7.84: The RVM's evidence, or marginal likelihood
7.85: The RVM's log evidence
7.86: The covariance of the targets
7.87: The update for α
7.88: The update for β
7.89: How well a weight is determined, γ
7.90: The RVM's predictive distribution
7.91: The RVM's predictive variance
7.92: The covariance of two targets, with one basis vector
7.93: One basis vector's share of the covariance
7.94: The determinant with one basis vector taken out
7.95: The inverse with one basis vector taken out
7.96: The evidence split at one basis vector
7.97: One basis vector's share of the evidence
7.98: The sparsity factor
7.99: The quality factor
7.100: The slope of one basis vector's share
7.101: The best α for one basis vector
7.102: The quality, against the whole model
7.103: The sparsity, against the whole model
7.104: The quality factor from Q and S
7.105: The sparsity factor from S
7.106: Q from the posterior covariance
7.107: S from the posterior covariance
7.108: The RVM classifier
7.109: The classifier's log posterior
7.110: The gradient of the log posterior
7.111: The Hessian of the log posterior
7.112: The mode of the classifier's posterior
7.113: The covariance of the Laplace approximation
7.114: The Laplace approximation to the evidence
7.115: The slope of the classifier's evidence
7.116: The classifier's update for α
7.117: The effective targets
7.118: The classifier's evidence as a regression's
7.119: The covariance of the effective targets
7.120: The activations of several classes
7.121: The softmax
7.122: The likelihood for several classes
9.61: The complete-data log likelihood of linear regression
9.62: The Q function of linear regression
9.63: The EM update for one α
9.64: The effective number of parameters as a trace
9.65: EM and the evidence share their fixed points
9.66: The Q function of the RVM
9.67: The RVM's EM update for α
9.68: The RVM's EM update for β
