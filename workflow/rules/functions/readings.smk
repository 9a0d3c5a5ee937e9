from pedlab_recipes.rows import merged

READINGS = Path("results/{data}/fairtrain_readings")
CHOICES = ordered(config["readings"]["choices"])
FREE = [each["step"] for each in CHOICES.values() if not each.get("confounded_with")]
POOLS = 2 ** FREE.count("selection")
READING_SEEDS = config["seeds"] or config["readings"]["seeds"]
TARGETS["fairtrain_readings"] = lambda name: [
    *tables(name, "fairtrain_readings", "effects", "verdicts", "best", "control"),
    *figures(name, "fairtrain_readings", "readings"),
]


def compared_rows(wildcards):
    rows = (recipe(wildcards, f"fairtrain/{row}").settings for row in config["readings"]["rows"])
    return [ordered(merged(row, config["readings"]["plainest"])) for row in rows]


def camera_hashes(wildcards):
    folders = Path(config["data"], config["readings"]["cameras"]).expanduser().glob("*/train")
    return {path.parent.name: hashes.content_hash(path) for path in sorted(folders)}
