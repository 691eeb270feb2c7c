"""EP2vec: paragraph vectors and boosted trees."""
