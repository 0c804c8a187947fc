[(jsx_opening_element) (jsx_self_closing_element)] @do.element
(jsx_closing_element name: (member_expression) @skip)
