introspective: {}
