"""The `mongo` kind, for MongoDB's own find and aggregate."""
