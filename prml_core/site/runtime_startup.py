__import__("prml_core.site.runtime_kernel").site.runtime_kernel.offer_boxes()  # leaves no name in the notebook
