"""What stands between the sockets and the application, so that no client can stop the others."""
