side: lib
