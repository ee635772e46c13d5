# The settings of every replica in compose.yaml.
state:
  backend: postgres
  url: postgres://loregate@database:5432/loregate
  password: ${DATABASE_PASSWORD}
serve:
  # The names by which clients reach the proxy, beside localhost.
  hosts: []
