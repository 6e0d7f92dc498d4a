version: v2
lint:
  use: [STANDARD, COMMENT_SERVICE, COMMENT_RPC]
  # The services are named in the game's words: Table and Player.
  except: [SERVICE_SUFFIX]
# The Player service, with all that it uses, and the stored messages must stay as the release has them.
breaking:
  use: [FILE, FIELD_NO_DELETE_UNLESS_NUMBER_RESERVED]
  # Messages between nodes are internal.
  ignore: [briscola/v1/swap.proto, briscola/v1/table.proto, briscola/v1/table_link.proto]
  # The release has internal messages in keeping.proto too, so whole messages may leave it. No program reads a table's
  # file, so a field may go as well, if its number is reserved.
  ignore_only:
    MESSAGE_NO_DELETE: [briscola/v1/keeping.proto]
    FIELD_NO_DELETE: [briscola/v1/keeping.proto]
