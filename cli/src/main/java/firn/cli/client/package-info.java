/// How the commands that are clients of a running server find it and log in.
package firn.cli.client;
