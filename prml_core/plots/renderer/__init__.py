"""What turns a drawing into SVG for a page: panels and pictures, the frames of a moving panel, and the backend."""
