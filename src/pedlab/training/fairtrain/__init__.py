"""FairTrain's data selection, on any byte matrix and with any learner."""
