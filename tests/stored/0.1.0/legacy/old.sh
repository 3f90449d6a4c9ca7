gcloud scheduler jobs create pubsub old --topic=t --message-body=go --schedule='wrong'
