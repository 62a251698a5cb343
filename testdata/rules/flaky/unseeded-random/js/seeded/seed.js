require('@faker-js/faker').faker.seed(5);
