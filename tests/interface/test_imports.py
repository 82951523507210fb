"""The source has no import circle, not even one that a deferred import or TYPE_CHECKING would hide."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other():
    graph = grimp.build_graph("housesim", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    # Raises CycleError, which names the modules of the circle.
    TopologicalSorter(imports).prepare()
