# The name of each of PRML's equations on this part's pages, for the index and the search.
13.1: The product rule for a sequence
13.2: A first-order Markov chain
13.3: The Markov property
13.4: A second-order Markov chain
13.5: The hidden states form a Markov chain
13.6: The joint distribution of a state space model
13.7: The transition probabilities
13.8: The distribution of the first state
13.9: The emission probabilities
13.10: The HMM's joint distribution
13.11: The HMM's likelihood
13.12: The HMM's Q function
13.13: The posterior of one state, γ
13.14: The posterior of two successive states, ξ
13.15: γ as an expectation
13.16: ξ as an expectation
13.17: The Q function in terms of γ and ξ
13.18: The M step for the first state
13.19: The M step for the transitions
13.20: The M step for a Gaussian's mean
13.21: The M step for a Gaussian's covariance
13.22: Discrete emissions
13.23: The M step for discrete emissions
13.24: A state separates the past from the future
13.25: Given a state, the past ignores its observation
13.26: Given a state, the past ignores the next state
13.27: Given the next state, the future ignores this one
13.28: Given a state, the future ignores its observation
13.29: Two states split the data in three
13.30: The next observation needs only its state
13.31: The next state needs only the last
13.32: γ by Bayes' theorem
13.33: γ from the two messages
13.34: The forward message, α
13.35: The backward message, β
13.36: The forward recursion
13.37: The start of the forward recursion
13.38: The backward recursion
13.39: The start of the backward recursion
13.40: The M step for a mean, from the messages
13.41: The likelihood from the messages at any time
13.42: The likelihood from the last forward message
13.43: ξ from the two messages
13.44: The HMM's predictive distribution
13.45: The first factor of the chain
13.46: The later factors of the chain
13.47: A variable passes its message on
13.48: A factor's message forwards
13.49: The sum-product recursion forwards
13.50: α as a sum-product message
13.51: The sum-product recursion backwards
13.52: β as a sum-product message
13.53: The joint of one state and the data
13.54: γ by sum-product
13.55: The scaled forward message
13.56: The scaling factor
13.57: The probability of the data so far
13.58: α from its scaled form
13.59: The scaled forward recursion
13.60: β from its scaled form
13.61: The scaled backward message
13.62: The scaled backward recursion
13.63: The likelihood from the scaling factors
13.64: γ from the scaled messages
13.65: ξ from the scaled messages
13.66: A variable's max-sum message
13.67: A factor's max-sum message
13.68: The Viterbi recursion
13.69: The start of the Viterbi recursion
13.70: The score of the best path to a state
13.71: Back-tracking along the best path
13.72: The discriminative objective
13.73: The discriminative objective by Bayes' theorem
13.74: The distribution of a state's duration
