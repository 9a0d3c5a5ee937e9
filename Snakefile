include: "workflow/Snakefile"


# Snakemake takes no default target from an included file.
rule all:
    default_target: True
    input:
        rules.demo.input,
