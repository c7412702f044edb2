CREATE OR REPLACE VIEW names AS SELECT shout(name) AS name, city FROM customers;
