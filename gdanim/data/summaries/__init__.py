"""Finding the rows that are totals, means or spreads of other rows.

A row is a summary when its arithmetic would be too great a coincidence for a row of data. Evidence is
counted in bits: ten bits are a coincidence of one in a thousand. `statistics` weighs one number, `labels`
weighs a row's text, `evidence` weighs a row, and `search` finds the rows that are worth weighing.
"""
