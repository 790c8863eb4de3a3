title: PRML, step by step
author: the prml-core contributors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", "build", "prml_core*", "tests"]

execute:
  # The extension empties the cache whenever the library changes.
  execute_notebooks: cache
  timeout: 300
  stderr_output: warn

latex:
  use_jupyterbook_latex: false

sphinx:
  config:
    # Jupyter Book's own list, less what the book does not use. Thebe, for one, throws on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - prml_core.site.extension
      - prml_core.site.runtime
    include_patterns: ["book/**"]
    language: en_GB
    myst_heading_anchors: 3

    add_module_names: false
    autodoc_typehints: none
    default_role: code
    # A type that the API page does not describe stays plain text.
    nitpick_ignore_regex: [["py:class", ".*"]]
    toc_object_entries_show_parents: hide

    html_static_path: [book/_static]
    html_css_files: [book.css, navigation.css, reference.css, print.css]
    html_js_files: [typeset.js, place.js, keyboard.js, print.js]
    templates_path: [book/_templates]
    html_favicon: book/_static/favicon.svg
    html_show_copyright: false
    html_context: {default_mode: auto}
    html_theme_options:
      home_page_in_toc: true
      # Fold every part but the one that is being read.
      show_navbar_depth: 0
      # The sidebar lists pages, so spare Sphinx a copy of every page's headings for every page.
      max_navbar_depth: 1
      collapse_navbar: true
      # It would float over the formulae.
      back_to_top_button: false
      search_bar_text: Search the book
      # With the default, the menu does not open on a phone.
      navbar_persistent: []
      footer_content_items: []

    nb_code_prompt_show: source
    nb_code_prompt_hide: hide source
    # The default fetches the widget manager from a CDN.
    nb_ipywidgets_js: {}

    mathjax_path: mathjax/tex-chtml-full.js
    mathjax3_config:
      # typeset.js does it, a screen at a time.
      startup: {typeset: false}
      options: {menuOptions: {settings: {inTabOrder: false}}}
      chtml: {mtextInheritFont: true}
