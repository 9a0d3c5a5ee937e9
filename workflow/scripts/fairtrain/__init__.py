"""The scripts of FairTrain's rules."""
