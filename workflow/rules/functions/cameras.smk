CAMERAS = config["cameras"]
CAMERA_ROWS = {"cameras": CAMERAS["rows"], "camera_trials": CAMERAS["trials"]}
CAMERA_TARGET = Path("results/{data}/{target,cameras|camera_trials}")
for target in CAMERA_ROWS:
    TARGETS[target] = lambda name, target=target: tables(name, target, "table")
TARGETS["best_cameras"] = lambda name: tables(name, "best_cameras", "table", "ablations")


def camera_folder(key, *below):
    return Path(config["data"], CAMERAS[key], *below).expanduser()


def camera_row(wildcards):
    row = CAMERA_ROWS[wildcards.target][wildcards.row]
    return ordered({key: value for key, value in row.items() if key != "about"})


def camera_sources(wildcards):
    """Hashes of the frames, of the model to start from, and of any labels that the row reads."""
    shipped = hashes.SOURCE / f"pedlab/models/{CAMERAS['start']}.h5"
    paths = [camera_folder("folder", wildcards.camera)]
    paths += [shipped if shipped.exists() else Path(CAMERAS["start"])]
    if camera_row(wildcards).get("method") in ("model_labelled", "labeller"):
        paths += [camera_folder("labels", wildcards.camera)]
    if absent := [path for path in paths if not path.exists()]:
        sys.exit(f"The row {wildcards.row} of {wildcards.target} needs {absent[0]}.")
    return [hashes.content_hash(path) for path in paths]


def camera_names():
    names = sorted(path.parent.name for path in camera_folder("folder").glob("*/train"))
    if not names:
        sys.exit(f"{camera_folder('folder')} holds no camera, as NAME/train and NAME/test.")
    return names


def camera_lamrs(wildcards):
    names = camera_names()
    folder = f"results/{wildcards.data}/{wildcards.target}"
    return [f"{folder}/{row}/{name}.h5" for row in CAMERA_ROWS[wildcards.target] for name in names]
