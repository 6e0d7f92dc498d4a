"""The flags that several commands share. Every run imports these modules, so they import nothing heavy."""
