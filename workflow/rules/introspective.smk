def introspective_results(name):
    return []
