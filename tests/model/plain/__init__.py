"""An event as the rules describe it, with no storage and none of the product's code. Players are names."""
