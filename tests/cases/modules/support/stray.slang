implementing elsewhere;
