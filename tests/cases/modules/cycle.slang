import support.ping; //~? E0205 ping → pong → ping
