def fairtrain_results(name):
    return []
