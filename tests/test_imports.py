"""No module imports itself by way of others, even inside a function or for a type."""

from graphlib import TopologicalSorter

import grimp


def test_the_package_has_no_import_cycles():
    graph = grimp.build_graph("exactcover", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules) > 100
