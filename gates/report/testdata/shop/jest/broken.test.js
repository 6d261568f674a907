throw new Error("no database"); // fails: no database
