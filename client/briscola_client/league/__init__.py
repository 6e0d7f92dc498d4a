"""A league on the LAN: bot nodes join one lasting table, and its keeper has every pair of them play."""
