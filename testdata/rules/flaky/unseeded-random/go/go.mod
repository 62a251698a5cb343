module example.com/raffle

go 1.24
