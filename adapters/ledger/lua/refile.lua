-- Notes that some of a claim's versions have been taken out of the history.
note_refiled(ARGV[1])
