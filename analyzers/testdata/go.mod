module example.com/dough

go 1.25
