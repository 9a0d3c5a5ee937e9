"""Tables and figures, and the provenance of those that are published."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.reporting.claims import Claim, claims_table
    from pedlab.reporting.miss_rate_plot import plot_miss_rates
    from pedlab.reporting.provenance import out_of_date, read_provenance, write_provenance
    from pedlab.reporting.reliability_plot import plot_reliability
    from pedlab.reporting.sheets import Panel, Sheet
    from pedlab.reporting.tables import lay_out, result, write_table
    from pedlab.reporting.tidy import read_tidy, write_tidy

__all__ = [
    "Claim",
    "Panel",
    "Sheet",
    "claims_table",
    "lay_out",
    "out_of_date",
    "plot_miss_rates",
    "plot_reliability",
    "read_provenance",
    "read_tidy",
    "result",
    "write_provenance",
    "write_table",
    "write_tidy",
]
__getattr__, __dir__ = lazy_exports(__name__)
