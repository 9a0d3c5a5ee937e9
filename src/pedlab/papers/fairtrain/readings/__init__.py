"""How far FairTrain's verdicts depend on the choices that the paper leaves open."""
