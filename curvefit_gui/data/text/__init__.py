"""One table finder for every text file and sheet: lines → separator → blocks → layout → header → columns."""
