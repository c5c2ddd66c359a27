"""Stores the numbers of proxies and the sizes of the heaps in `window.counts`."""

import gc
import sys
import tracemalloc

import js
import pyodide_js

# CPython's attribute cache is bounded, but keeps up to 4,096 of the names that the FFI makes.
sys._clear_internal_caches()
gc.collect()
module = pyodide_js._module
module.enable_pyproxy_allocation_tracing()
tracemalloc.start()
heaps = tracemalloc.get_traced_memory()[0], module.HEAP8.length
counts = module.pyproxy_alloc_map.size, module._hiwire_num_refs(), *heaps
js.counts = " ".join(map(str, counts))
