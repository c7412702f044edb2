apiVersion: v2
name: firn
description: Firn's servers, on a PostgreSQL and an object store that you provide
version: 0.1.0
appVersion: 0.1.0
