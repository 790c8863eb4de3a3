# The name of each of PRML's equations on this part's pages, for the index and the search.
13.75: The transition of a linear dynamical system
13.76: The emission of a linear dynamical system
13.77: The first state of a linear dynamical system
13.78: The state equation, with its noise
13.79: The observation equation, with its noise
13.80: The first state, with its noise
13.81: The noise of the state
13.82: The noise of the observation
13.83: The noise of the first state
13.84: The filtered belief is Gaussian
13.85: The forward recursion for a continuous state
13.86: The forward recursion with Gaussians
13.87: The Kalman filter's prediction
13.88: The predicted covariance
13.89: The Kalman filter's mean
13.90: The Kalman filter's covariance
13.91: The Kalman filter's normaliser, or the density of the innovation
13.92: The Kalman gain
13.93: The start of the Kalman filter
13.94: The first filtered mean
13.95: The first filtered covariance
13.96: The density of the first observation
13.97: The first Kalman gain
