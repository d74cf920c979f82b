import pong;
