"""FairTrain's tables, claims and figures."""
