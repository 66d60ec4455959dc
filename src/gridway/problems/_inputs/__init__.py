"""Each problem's `Problem` record, with its test inputs. Every input keeps its problem's rules and limits."""
