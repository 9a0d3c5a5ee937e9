# These rules have no inputs, so they never train, and no outputs, which a failure would delete.


def shipped_models(wildcards):
    models = {"acf": "acf", "best": "best", "hog": f"fairtrain/{config['fairtrain']['shipped']}"}
    seed = lambda model: 0 if model == "acf" else recipes(NAME)[model].seeds[0]
    return {name: f"{RESULTS}/{NAME}/{m}/seed{seed(m)}/detector.h5" for name, m in models.items()}
