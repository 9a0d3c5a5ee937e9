from checkout import running

with running() as job:
    headings, _, rows = zip(
        *(path.read_bytes().partition(b"\n") for path in job.inputs["shards"]), strict=True
    )
    job.output("detections").write_bytes(b"".join([headings[0], b"\n", *rows]))
