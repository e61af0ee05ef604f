import graphlib

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions, and those that are only for type checking, count too."""
    graph = grimp.build_graph("evolution", "game", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert set(graphlib.TopologicalSorter(imports).static_order()) == graph.modules
