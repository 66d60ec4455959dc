"""The `Problem` record and test inputs of each problem. Every input follows its problem's rules and limits."""
