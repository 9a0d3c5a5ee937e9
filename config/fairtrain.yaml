fairtrain: {}
