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
13.98: The smoothed belief is Gaussian
13.99: The backward recursion for a continuous state
13.100: The Kalman smoother's mean
13.101: The Kalman smoother's covariance
13.102: The gain of the Rauch–Tung–Striebel smoother
13.103: The posterior of two successive Gaussian states
13.104: The covariance of two successive states
13.105: The expected state
13.106: The expected product of two successive states
13.107: The second moment of a state
13.108: The complete-data log likelihood of a linear dynamical system
13.109: The Q function of a linear dynamical system
13.110: The M step for the first state's mean
13.111: The M step for the first state's covariance
13.112: The transitions' part of the Q function
13.113: The M step for the dynamics, A
13.114: The M step for the state's noise, Γ
13.115: The M step for the sensor, C
13.116: The M step for the sensor's noise, Σ
