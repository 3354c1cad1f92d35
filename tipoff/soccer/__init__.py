"""Soccer, in the order data flows: match files, the store, features, the network, the published file."""
