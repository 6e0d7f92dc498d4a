version: v2
lint:
  use: [STANDARD, COMMENT_SERVICE, COMMENT_RPC]
  # The services are named in the game's words: Table and Player.
  except: [SERVICE_SUFFIX]
breaking:
  use: [FILE]
